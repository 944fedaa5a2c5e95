/** An error as the viewer shows it: what happened, and what to do about it. */
export interface Problem {
  title: string;
  advice: string;
  /** The cause in the words of whatever reported it. */
  detail?: string | undefined;
  /** A command that may put it right. */
  command?: string | undefined;
  /** A setting to paste somewhere. */
  snippet?: string | undefined;
}

export class ProblemError extends Error {
  constructor(readonly problem: Problem) {
    super(problem.detail ?? problem.title);
  }
}

/** A reply whose status is an error. */
export class Refusal extends Error {
  constructor(readonly status: number, text: string) {
    super(text || `status ${status}`);
  }
}

export async function refusal(response: Response): Promise<Refusal> {
  const text = response.headers.get("Content-Type")?.startsWith("text/plain") ? await response.text() : "";
  return new Refusal(response.status, text.trim());
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function problemOf(error: unknown): Problem {
  if (error instanceof ProblemError) return error.problem;
  return { title: "Something went wrong", advice: "Reload the page to try again.", detail: messageOf(error) };
}
