// A movie's poster and words on the board, with "Read more" wherever some of them are cut.

import { openModal } from "./modal.js";
import { posterFor } from "./poster.js";

const reading = document.getElementById("reading");

// Line spacing makes a text that fits overflow by a pixel or two.
const overflows = (element) => element.scrollHeight > element.clientHeight + 3;
const sizes = new ResizeObserver((entries) => {
  for (const { target: about } of entries) {
    about.classList.toggle("overflowing", overflows(about));
    about.classList.toggle("clamped", overflows(about.querySelector(".title")));
  }
});

function fact([heading, text]) {
  const line = document.createElement("span");
  line.append(Object.assign(document.createElement("span"), { textContent: `${heading}: ` }), text);
  return line;
}

function fill(about, movie, plot) {
  about.querySelector("movie-poster")?.remove();
  about.prepend(posterFor(movie));
  about.querySelector(".title").textContent = movie.title;
  about.querySelector(".year").textContent = movie.year;
  about.querySelector(".shown").replaceChildren(...movie.shown.map(fact));
  about.querySelector(".plot").textContent = plot;
  about.querySelector(".details").textContent = movie.details.join("\n");
}

export function describe(element, movie) {
  const about = element.querySelector(".about");
  fill(about, movie, movie.plot);
  about.classList.toggle("shortened", movie.plot !== movie.whole_plot);
  about.classList.toggle("plotless", !movie.plot && !movie.details.length);
  about.querySelector(".read-more").addEventListener("click", () => {
    fill(reading.querySelector(".about"), movie, movie.whole_plot);
    openModal(reading);
  });
  sizes.observe(about);
}

export const forget = (element) => sizes.unobserve(element.querySelector(".about"));
