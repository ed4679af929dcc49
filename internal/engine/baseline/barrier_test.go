package baseline

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"
)

func TestABarrierOutwaitsASlowCaptureAndNotAFailingOne(t *testing.T) {
	at := func(lsn int64, order string) position {
		token, _ := bson.Marshal(bson.M{"_data": order})
		return position{lsn, token}
	}
	for _, failing := range []bool{false, true} {
		synctest.Test(t, func(t *testing.T) {
			c := &capture{reached: progress{at(1, "a"), nil, make(chan struct{})}}
			ended := make(chan error, 1)
			go func() { ended <- c.await("b") }()
			if time.Sleep(time.Second); failing {
				c.failures.Add(1)
			}
			time.Sleep(5 * stallLimit)
			c.advance(at(2, "b"), nil)
			err := <-ended
			if gaveUp := err != nil && strings.Contains(err.Error(), "stuck at LSN 1"); gaveUp != failing {
				t.Errorf("failing is %v, and the barrier returned %v", failing, err)
			}
		})
	}
}
