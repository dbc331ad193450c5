// <movie-poster>: the movie's image, over a drawn poster that shows while there is none.
// The drawing follows only the movie's id. Were it to follow genre, it would hint at the answer.

const SVG = "http://www.w3.org/2000/svg";
// A picture whose width over its height lies between these is cropped to a poster. Others show whole.
const TALL = [0.55, 0.78];
const HUES = [15, 35, 55, 160, 195, 225, 255, 290, 330, 355];

function shape(name, attributes) {
  const element = document.createElementNS(SVG, name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  return element;
}
const disc = (cx, cy, r, fill, more) => shape("circle", { cx, cy, r, fill, ...more });
const path = (d, fill, more) => shape("path", { d, fill, ...more });
const times = (count, draw) => Array.from({ length: count }, (_, index) => draw(index)).flat();

function seeded(seed) {
  return (low, high) => {
    seed = (seed + 0x9e3779b9) | 0;
    let bits = Math.imul(seed ^ (seed >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return low + (((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32) * (high - low);
  };
}

// Each scene fills 100 by 150. `tone` runs from 0, the night colour, to 1, the light.
const stars = (any, tone) => times(26, () => disc(any(0, 100), any(0, 95), any(0.15, 0.55), tone(1)));
const SCENES = [
  function ridges(any, tone) {
    const ridge = (row) => times(7, (step) => `L${step * 17} ${64 + row * 15 + any(-9, 9)}`).join("");
    return [
      ...times(7, (band) => path(`M0 ${band * 12}H100V150H0Z`, tone(0.38 + band * 0.075))),
      disc(any(28, 72), any(42, 54), any(14, 20), tone(1)),
      ...times(4, (row) => path(`M0 150${ridge(row)}V150Z`, tone(0.42 - row * 0.13))),
    ];
  },
  function planet(any, tone) {
    const [x, y, r] = [any(40, 60), any(46, 58), any(21, 27)];
    const ring = { stroke: tone(1), "stroke-width": 1.3, transform: `rotate(${any(-35, 25)} ${x} ${y})` };
    const arc = (side) => path(`M${x - r * 1.7} ${y}a${r * 1.7} 9 0 0 ${side} ${r * 3.4} 0`, "none", ring);
    return [...stars(any, tone), arc(1), ...times(5, (i) => disc(x - i * 2, y - i * 2, r - i * 3.4, tone(0.45 + i * 0.11))), arc(0)];
  },
  function skyline(any, tone) {
    const tower = (x, top, fill) => [
      path(`M${x} ${top}h11.5V150H${x}Z`, fill),
      ...times(3, () => path(`M${x + any(1, 8)} ${top + any(3, 30)}h1.3v2h-1.3Z`, tone(0.9))),
    ];
    return [
      ...times(5, (i) => disc(50, 58, 90 - i * 16, tone(0.25 + i * i * 0.045))),
      ...times(10, (i) => tower(i * 11 - 5, any(52, 84), tone(0.2))),
      ...times(9, (i) => tower(i * 11.4, any(76, 104), tone(0.02))),
    ];
  },
  function spiral(any, tone) {
    const turn = any(0, 6.3);
    const centre = (i) => [50 + Math.cos(turn + i * 0.7) * 3.5, 54 + Math.sin(turn + i * 0.7) * 3.5];
    return times(11, (i) => disc(...centre(i), 84 - i * 7.8, tone(i % 2 ? i * 0.045 : 0.2 + i * 0.08)));
  },
  function sea(any, tone) {
    const x = any(36, 64);
    const glint = (i, half) => path(`M${x - half + any(-3, 3)} ${75 + i * 4.4}h${half * 2}v1.4h${-half * 2}Z`, tone(0.92 - i * 0.07));
    return [
      ...times(5, (i) => disc(x, 66, 100 - i * 19.5, tone(0.32 + i * 0.165))),
      path("M0 72H100V150H0Z", tone(0.1)),
      ...times(9, (i) => glint(i, 21 - i * 2.1)),
    ];
  },
  function doorway(any, tone) {
    const lean = any(-30, 30);
    const arch = (r, fill) => path(`M${50 - r} 86V48a${r} ${r} 0 0 1 ${r * 2} 0V86Z`, fill);
    return [
      ...times(5, (i) => arch(45 - i * 8, tone(0.16 + i * i * 0.052))),
      path(`M37 86H63L${105 + lean} 150H${lean - 5}Z`, tone(0.5)),
      disc(50, 69, 2, tone(0)),
      path("M47.5 72h5l-1 14h-3Z", tone(0)),
    ];
  },
  function rays(any, tone) {
    const [x, y] = [any(30, 70), any(40, 62)];
    const ray = (i) => path(`M${x} ${y}l-16 -160h32Z`, tone(0.5), { transform: `rotate(${i * 22.5} ${x} ${y})` });
    return [disc(x, y, 150, tone(0.3)), ...times(16, ray), disc(x, y, 22, tone(0.75)), disc(x, y, 16, tone(1))];
  },
  function eclipse(any, tone) {
    const shift = any(2, 9);
    return [
      ...stars(any, tone),
      ...times(5, (i) => disc(50, 52, 46 - i * 5, tone(0.16 + i * i * 0.052))),
      disc(50 + shift, 52 - shift / 2, 24, tone(0.04)),
    ];
  },
  function dunes(any, tone) {
    const dune = (y) => `M0 ${y + any(-8, 8)}C35 ${y + any(-26, 6)} 60 ${y + any(-6, 26)} 100 ${y + any(-8, 8)}V150H0Z`;
    return [
      disc(50, 50, 150, tone(0.86)),
      disc(any(22, 78), any(22, 34), 10, tone(0.5)),
      ...times(6, (row) => path(dune(50 + row * 12), tone(0.7 - row * 0.13))),
    ];
  },
];

const LMS_FROM_AB = [[0.3963, 0.2158], [-0.1056, -0.0639], [-0.0895, -1.2915]];
const RGB_FROM_LMS = [[4.0767, -3.3077, 0.231], [-1.2684, 2.6098, -0.3413], [-0.0042, -0.7034, 1.7076]];
const dot = (row, vector) => row.reduce((sum, weight, index) => sum + weight * vector[index], 0);

/** An OKLCH colour as RGB, since browsers before 2023 would paint it black. */
function colour(lightness, chroma, hue) {
  const ab = [Math.cos, Math.sin].map((part) => chroma * part((hue * Math.PI) / 180));
  const lms = LMS_FROM_AB.map((row) => (lightness + dot(row, ab)) ** 3);
  const channel = (row) => Math.round(255 * Math.max(dot(row, lms), 0) ** (1 / 2.2));
  return `rgb(${RGB_FROM_LMS.map(channel)})`;
}

function drawing(id) {
  const any = seeded(id);
  const pick = (choices) => choices[Math.floor(any(0, choices.length))];
  const [scene, hue, drift] = [pick(SCENES), pick(HUES), pick([-70, -45, 50, 75])];
  const tone = (t) => colour(0.2 + t * 0.73, 0.045 + 0.105 * Math.sin(t * 2.8), hue + drift * (t - 0.5));
  const art = shape("svg", { viewBox: "0 0 100 150" });
  art.append(path("M0 0H100V150H0Z", tone(0.04)), ...scene(any, tone));
  return [art, pick(["bold", "serif", "light"])];
}

function lettering(title, face) {
  const text = Object.assign(document.createElement("span"), { textContent: title, className: face });
  // M and W are half as wide again as other capitals.
  const width = (word) => word.length + word.replace(/[^mw]/gi, "").length / 2;
  const longestWord = Math.max(...title.split(/[\s-]/).map(width));
  text.style.setProperty("--title-size", Math.min(16, 98 / longestWord, 52 / Math.sqrt(title.length)));
  return text;
}

// The lettering scales with the poster's width.
const widths = new ResizeObserver((posters) => {
  for (const { target, contentRect } of posters) target.style.setProperty("--hundredth", `${contentRect.width / 100}px`);
});

customElements.define("movie-poster", class extends HTMLElement {
  connectedCallback() {
    const { id, title, image } = this.dataset;
    const [art, face] = drawing(Number(id));
    // The title always stands beside the poster as text.
    this.setAttribute("aria-hidden", "true");
    this.replaceChildren(art, lettering(title, face));
    widths.observe(this);
    if (!image) return;
    const photo = Object.assign(new Image(), { alt: "", loading: "lazy", src: image });
    photo.onload = () => {
      photo.classList.add("loaded");
      const ratio = photo.naturalWidth / photo.naturalHeight;
      if (ratio > TALL[0] && ratio < TALL[1]) return;
      this.classList.add("whole");
      this.classList.toggle("wide", ratio > 1.2);
      this.style.setProperty("--ratio", Math.min(Math.max(ratio, 2 / 3), 2));
    };
    this.append(photo);
  }

  disconnectedCallback() {
    widths.unobserve(this);
  }
});

export function posterFor(movie) {
  const poster = document.createElement("movie-poster");
  Object.assign(poster.dataset, { id: movie.id, title: movie.title, image: movie.poster_url ?? "" });
  return poster;
}
