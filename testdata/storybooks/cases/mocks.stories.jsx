import { delay, http, HttpResponse } from "msw";
import { setupWorker } from "msw/browser";
import { useEffect, useState } from "react";
import preview from "./.storybook/preview";

const worker = setupWorker();
const started = worker.start({ quiet: true, onUnhandledRequest: "bypass" });

function Fruit() {
  const [name, setName] = useState("Loading");
  useEffect(() => void fetch("/api/fruit").then(async (response) => setName((await response.json()).name)), []);
  return <p>{name}</p>;
}

async function mock({ args: { name, wait } }) {
  await started;
  worker.resetHandlers(http.get("/api/fruit", () => delay(wait).then(() => HttpResponse.json({ name }))));
}

const meta = preview.meta({ title: "Mocks", component: Fruit, loaders: [mock] });

export const Apple = meta.story({ args: { name: "Apple", wait: 0 } });
export const Pear = meta.story({ args: { name: "Pear", wait: 1500 } });
export const Loading = meta.story({ args: { wait: "infinite" } });
export const AppleTwin = meta.story({ render: () => <p>Apple</p> });
export const PearTwin = meta.story({ render: () => <p>Pear</p> });
export const LoadingTwin = meta.story({ render: () => <p>Loading</p> });
