// The frame of both pages: the heading, and what shows while they load or when they cannot.

import { byId } from "./dom.js";
import { fetchJson } from "./server.js";

/** @param {(metadata: Record<string, any>) => Promise<void>} build Fills the page's main element. */
export async function openPage(build) {
  const loading = byId("loading");
  try {
    const metadata = await fetchJson("/metadata");
    document.title = `${metadata.name} · ${document.title}`;
    byId("name").textContent = metadata.name;
    byId("description").textContent = metadata.description;
    await build(metadata);
    loading.hidden = true;
    document.querySelector("main")?.removeAttribute("hidden");
  } catch (error) {
    loading.className = "notice";
    loading.textContent = `The environment could not be read. Reload the page to try again.\n${error}`;
  }
}
