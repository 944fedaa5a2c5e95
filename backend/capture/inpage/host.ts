// A job runs in the page and pauses whenever it needs something that only Go can do. Each pause
// answers one protocol call, and the next call carries Go's reply.

import { deferred } from "./native";

export interface Clip {
  width: number;
  height: number;
  overflows: boolean;
}

type Question =
  | { ask: "requests"; patience: number }
  | { ask: "workers" }
  | { ask: "screenshot"; clip: Clip }
  | { ask: "frame"; clip: Clip; at: number }
  | { ask: "lift"; hover: boolean }
  | { ask: "pointer"; x: number; y: number; click: boolean }
  | { ask: "type"; text: string };

type Message = Question | { result: unknown } | { error: string };

let message = deferred<Message>();
let reply: ReturnType<typeof deferred<unknown>> | undefined;

export function start(job: () => Promise<unknown>): Promise<Message> {
  message = deferred();
  job().then(
    (result) => message.resolve({ result: result ?? null }),
    (error: unknown) => message.resolve({ error: describe(error) }),
  );
  return message.promise;
}

/** After a navigation, the reply reaches a document that asked nothing, and gets an empty message. */
export function resume(answer: unknown): Promise<Message> | object {
  if (!reply) return {};
  message = deferred();
  reply.resolve(answer);
  return message.promise;
}

export function ask<Reply = void>(question: Question): Promise<Reply> {
  reply = deferred();
  message.resolve(question);
  return reply.promise as Promise<Reply>;
}

export function describe(error: unknown): string {
  return String((error as Error | undefined)?.message ?? error);
}
