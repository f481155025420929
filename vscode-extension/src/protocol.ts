// The server's command, as docs/server.md describes it.

export const GENERATE_SLIDES = "texdeck.generateSlides";

export interface GenerateRequest {
  uri: string;
  pdf?: boolean;
  minutes?: number;
  ifModelsMissing?: "download" | "ask" | "classifier";
}

/** A way out of a failure: the same request again, with these arguments added. */
export interface Remedy {
  title: string;
  arguments: Partial<GenerateRequest>;
}

export interface FailureData {
  reason: string;
  remedies: Remedy[];
}
