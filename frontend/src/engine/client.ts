import { assetURL } from "../host";
import { ProblemError } from "../problem";
import type { Answer, Band, Call, Methods } from "./protocol";

type Objects = Call["objects"];

/** The page's side of the worker. */
class Engine {
  readonly #worker = new Worker(assetURL("worker.js"), { type: "module" });
  readonly #waiting = new Map<number, (answer: Answer) => void>();
  #crashed: Answer | undefined;
  #lastID = 0;

  constructor() {
    this.#worker.addEventListener("message", ({ data }: MessageEvent<Answer>) => this.#waiting.get(data.id)?.(data));
    this.#worker.addEventListener("error", (event) => {
      this.#crashed = { id: 0, broken: event.message || "worker.js could not be loaded" };
      for (const resolve of this.#waiting.values()) resolve(this.#crashed);
    });
  }

  async call<M extends keyof Methods>(method: M, request: Methods[M][0], ...objects: Objects): Promise<Methods[M][1]> {
    return (await this.callWithBands(method, request, ...objects)).reply;
  }

  /** The objects move to the worker, and cannot be read afterwards. */
  async callWithBands<M extends keyof Methods>(method: M, request: Methods[M][0], ...objects: Objects): Promise<{ reply: Methods[M][1]; bands: Band[] }> {
    const id = ++this.#lastID;
    const answer = this.#crashed ?? (await new Promise<Answer>((resolve) => {
      this.#waiting.set(id, resolve);
      this.#worker.postMessage({ id, method, request, objects } satisfies Call, objects.filter((object) => object !== undefined));
    }));
    this.#waiting.delete(id);
    if ("error" in answer) throw new Error(answer.error);
    if ("broken" in answer) {
      throw new ProblemError({
        title: "The comparison engine is not running",
        detail: answer.broken,
        advice: "Reload the page. The viewer needs WebAssembly with SIMD, and all of the files that onionskin publish writes.",
      });
    }
    return { reply: JSON.parse(answer.json) as Methods[M][1], bands: answer.bands };
  }
}

export const engine = new Engine();
