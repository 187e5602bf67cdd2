// A worker is either the leader, which runs jobs, or a thread of the leader's pool. Its first order says which.
//
// This is written for the full modules. In the scripts for the other editions, `bundle.js` swaps in their bindings.

import * as single from "../../generated/single-full/engine.js";
import * as threaded from "../../generated/threaded-full/engine.js";
import { AUTHORING, type Order } from "../protocol.js";
import * as host from "./host.js";

let engine: Omit<typeof single, "default" | "initSync"> = single;

const FIRST_HEAP_BYTES = 32 << 20;

/**
 * Grows the memory before the pool starts. A thread that starts while another grows it may miss the new size, and then
 * traps on a valid address. The allocator keeps what is freed, and pages cost nothing until they are touched.
 */
function reserve(instance: threaded.InitOutput, sizes: number[]): void {
  const blocks = sizes.map((size) => [instance.__wbindgen_malloc(size, 16), size] as const);
  for (const [address, size] of blocks) instance.__wbindgen_free(address, size, 16);
}

export async function obey(order: Order): Promise<void> {
  switch (order.kind) {
    case "lead":
      if (order.threads === 1) {
        host.attach(order.stop, single.initSync({ module: order.module }).memory);
      } else {
        const instance = threaded.initSync({ module: order.module });
        host.attach(order.stop, instance.memory);
        reserve(instance, [FIRST_HEAP_BYTES, ...Array<number>(order.threads).fill(order.shadowStackBytes)]);
        engine = threaded;
        // This blocks until the pool is up, so the first job cannot overtake it.
        await threaded.initThreadPool(order.threads);
      }
      break;
    case "serve":
      host.attach(order.stop, order.pool.memory);
      threaded.initSync({ module: order.module, memory: order.pool.memory, thread_stack_size: order.shadowStackBytes });
      threaded.wbg_rayon_start_worker(order.pool.receiver);
      break;
    case "run": {
      const { task, request, files } = order.job;
      host.begin(files);
      if (task.kind === "check") await engine.check(request, order.stackBytes);
      else if (task.kind === "certify") await engine.certify(request, order.stackBytes);
      else if (task.kind === "prove") await engine.prove(request, order.stackBytes);
      else if (task.kind === "induct") await engine.induct(request, order.stackBytes);
      else if (task.kind === "typecheck") engine.typecheck(request, order.stackBytes);
      else if (task.kind === "circuit") await engine.circuit(request, task.binary, order.stackBytes);
      else if (task.kind === "verify") engine.verify(request, task.certificate, task.against, order.stackBytes);
      else if (task.kind === "examine") await engine.examine(request, task, order.stackBytes);
      else if (task.kind === "net") engine.net(request, order.stackBytes);
      else if (task.kind === "netPosition") engine.netPosition(request, task.firings, order.stackBytes);
      else if (task.kind === "graph") engine.graph(request, order.stackBytes);
      else if (task.kind === "pcal") engine.pcal(request, task.flags, order.stackBytes);
      else if (AUTHORING.includes(task.kind)) engine.authoring(request, { [task.kind]: task }, order.stackBytes);
      else engine.query(request, { [task.kind]: task }, order.stackBytes);
      break;
    }
    case "stop":
      host.cancel();
  }
}
