import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { AwsClient } from "aws4fetch";
import { expect, vi } from "vitest";
import { newFolder, start } from "./programs";

const accessKeyId = "onionskin-test";
const secretAccessKey = "onionskin-test-secret";
const region = "us-east-1";

/** Starts the minio on PATH with one private bucket, named shots. */
export async function startMinIO() {
  const address = `127.0.0.1:${await freePort()}`;
  const endpoint = `http://${address}`;
  await start("minio", ["server", newFolder(), "--address", address, "--config-dir", newFolder()], {
    env: { MINIO_ROOT_USER: accessKeyId, MINIO_ROOT_PASSWORD: secretAccessKey, MINIO_UPDATE: "off", MINIO_BROWSER: "off" },
  });
  const client = new AwsClient({ accessKeyId, secretAccessKey, region, service: "s3", retries: 0 });
  const send = async (method: string, path: string, body?: string) => (await client.fetch(`${endpoint}/shots${path}`, { method, body })).status;
  await vi.waitFor(async () => expect(await send("PUT", "")).toBe(200), { timeout: 60_000 });

  const policy = { Version: "2012-10-17", Statement: [{ Effect: "Allow", Principal: { AWS: ["*"] }, Action: ["s3:GetObject"], Resource: ["arn:aws:s3:::shots/*"] }] };
  return {
    endpoint,
    env: { AWS_ENDPOINT_URL: endpoint, AWS_ENDPOINT_URL_S3: endpoint, AWS_REGION: region, AWS_ACCESS_KEY_ID: accessKeyId, AWS_SECRET_ACCESS_KEY: secretAccessKey },
    remove: async (key: string) => expect(await send("DELETE", `/${key}`)).toBe(204),
    allowAnonymousReads: async () => expect(await send("PUT", "?policy", JSON.stringify(policy))).toBe(204),
  };
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}
