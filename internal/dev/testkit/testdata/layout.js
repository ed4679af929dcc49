// Measures the report in each frame, and leaves the findings in an output element.

const canvas = document.createElement("canvas").getContext("2d", { willReadFrequently: true });

// The relative luminance, as WCAG defines it, of colours painted one over another.
function luminance(...colours) {
  for (const colour of colours) {
    canvas.fillStyle = colour;
    canvas.fillRect(0, 0, 1, 1);
  }
  const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data]
    .map((c) => c / 255)
    .map((c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4));
  return 0.2126 * r + 0.7152 * g + 0.0722 * b;
}

function contrast(element, style) {
  const grounds = [];
  for (let e = element; e; e = e.parentElement) grounds.unshift(style(e).backgroundColor);
  const pair = [luminance(...grounds), luminance(style(element).color)];
  return (Math.max(...pair) + 0.05) / (Math.min(...pair) + 0.05);
}

function measure(frame) {
  const view = frame.contentWindow;
  const page = view.document;
  const all = (selector) => [...page.querySelectorAll(selector)];
  const style = (e) => view.getComputedStyle(e);
  const faults = new Map(); // one example of each kind
  const fault = (what, e = page.body) => faults.set(what, e.textContent.trim().slice(0, 60));

  const firstScreen = all("h1, h2, p, dt, dd, td")
    .filter((e) => e.checkVisibility() && e.getBoundingClientRect().top < view.innerHeight)
    .map((e) => e.textContent)
    .join("\n");

  const dark = luminance(style(page.body).backgroundColor) < 0.5;
  if (dark !== (frame.style.colorScheme === "dark")) fault("it ignores the colour scheme");

  const targets = all("a[href^='#']").map((a) => a.getAttribute("href").slice(1));
  for (const id of targets) if (all(`[id='${id}']`).length !== 1) fault(`#${id} leads to no one place`);
  for (const e of all("h2, h3, summary")) if (!e.querySelector("a")) fault("it cannot be linked to", e);
  const sections = all("h2");
  for (const e of sections) {
    if (sections.length > 1 && !page.querySelector(`nav a[href='#${e.id}']`)) fault("it is not in the contents", e);
  }

  for (const fold of all("details")) fold.open = true;
  if (page.documentElement.scrollWidth > view.innerWidth) fault("the page scrolls sideways");
  for (const e of all(".table")) if (e.scrollWidth > e.clientWidth + 1) fault("the table scrolls sideways", e);
  for (const e of all("td, td > span, .mark, svg text").filter((e) => e.textContent)) {
    const box = e.getBoundingClientRect();
    if (!e.checkVisibility() || box.left < 0 || box.right > view.innerWidth) fault("it is cut off", e);
  }
  for (const e of all("p, dt, dd, th, nav a, .notice strong, .toned > span")) {
    if (contrast(e, style) < 4.5) fault("its contrast is under 4.5", e);
  }
  for (const e of all(".lines, .ratios, .charts:has(.samples)")) {
    const needsKey = !e.matches(".lines") || e.querySelectorAll(".plot > g[class^=c]").length > 1;
    if (needsKey && !e.querySelector(".key span, .empty")) fault("the chart has no key", e);
  }
  return { where: `${frame.width} px, ${frame.style.colorScheme}`, faults: [...faults].map((f) => f.join(": ")), firstScreen };
}

addEventListener("load", () => {
  const output = document.body.appendChild(document.createElement("output"));
  try {
    output.textContent = JSON.stringify([...document.querySelectorAll("iframe")].map(measure));
  } catch (error) {
    output.textContent = error.stack;
  }
  for (const script of document.querySelectorAll("script")) script.remove();
});
