// In the scripts for the module of guards and protocols, `bundle.js` puts this in the place of `obey.ts`.

import * as engine from "../../generated/single-agents/engine.js";
import type { Order } from "../protocol.js";
import * as host from "./host.js";

export async function obey(order: Order): Promise<void> {
  if (order.kind === "lead") {
    host.attach(order.stop, engine.initSync({ module: order.module }).memory);
  } else if (order.kind === "run" && order.job.task.kind === "protocol") {
    host.begin(order.job.files);
    await engine.verifyProtocol(order.job.request, order.job.task.allowEndless, order.stackBytes);
  } else if (order.kind === "stop") {
    host.cancel();
  }
}
