// The messages between an engine and its workers.

import type { CheckRequest, Progress } from "../generated/types.js";
import type { Files } from "./api.js";

/** Its one element is 1 once the check should stop. It is shared with the workers where memory can be. */
export type StopFlag = Int32Array;

export interface Job {
  request: CheckRequest;
  files: Files | undefined;
}

/** What a thread needs to join rayon's pool. */
export interface Pool {
  memory: WebAssembly.Memory;
  receiver: number;
}

export type Order =
  | { kind: "lead"; module: WebAssembly.Module; stop: StopFlag; threads: number }
  | { kind: "serve"; module: WebAssembly.Module; stop: StopFlag; pool: Pool; shadowStackBytes: number }
  | { kind: "check"; job: Job; stackBytes: number }
  | { kind: "stop" };

export type Notice =
  | { kind: "pool"; pool: Pool }
  | { kind: "progress"; progress: Progress }
  | { kind: "print"; lines: string[] }
  | { kind: "report"; json: string; memoryBytes: number }
  | { kind: "crash"; reason: string };
