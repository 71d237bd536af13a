// Starts the page: on the answer that follows it in the file, or else on the server that sent it.
import { adjust, chosen, followAddress } from "./address.js";
import { byId, handleKeys, isTextControl } from "./dom.js";
import { buildModel } from "./model.js";
import { drawResults, showNotice } from "./results.js";
import { connect } from "./server.js";

/** @param {HTMLElement} holder */
function readAnswer(holder) {
  try {
    const model = buildModel(JSON.parse(holder.textContent ?? ""));
    return () => drawResults(model);
  } catch {
    showNotice("error", "This file is damaged", "It may have been cut short. Write it again.");
    return undefined;
  } finally {
    holder.remove();
  }
}

function switchTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const other = system === "dark" ? "light" : "dark";
  adjust({ theme: chosen("theme") === other ? "" : other });
}

byId("theme").onclick = switchTheme;
document.onkeydown = (event) => {
  if (isTextControl(event.target)) return;
  handleKeys(event, { "/": () => byId("filter").focus(), s: () => byId("query").focus() });
};

const embedded = document.getElementById("answer");
const draw = embedded ? readAnswer(embedded) : await connect();
followAddress(() => {
  document.documentElement.dataset.theme = chosen("theme");
  draw?.();
});
