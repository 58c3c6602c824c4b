// The page /docs, made from /openapi.json.

import { byId } from "../common/dom.js";
import { toJson } from "../common/json.js";
import { openPage } from "../common/page.js";
import { fetchJson, fetchTools, socketUrl } from "../common/server.js";
import { readOperations } from "./operations.js";
import { routeView } from "./routeview.js";
import { Session } from "./session.js";

openPage(async () => {
  const api = await fetchJson("/openapi.json");
  const { operations, action } = readOperations(api, await fetchTools(api.components.schemas.action));
  const session = new Session();
  const views = operations.map((operation) => routeView(operation, session));

  byId("routes").append(...views.map((view) => view.element));
  views[0].element.open = true;
  byId("production").hidden = "/step" in api.paths;
  byId("socket-url").textContent = socketUrl;
  byId("socket-step").textContent = toJson({ type: "step", data: action });
  byId("session-id").textContent = session.id;
  byId("new-session").addEventListener("click", async () => {
    await session.renew();
    byId("session-id").textContent = session.id;
    for (const view of views) view.showCommand();
  });
});
