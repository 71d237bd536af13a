// Requests to `klynge serve`. Addresses are relative, so a proxy may put the page under any path.

/** Fails with a message for the user. @param {string} address @param {RequestInit} options */
async function request(address, options = {}) {
  const response = await fetch(address, options).catch(() => {
    throw new Error("The server does not answer. Is klynge serve still running?");
  });
  if (response.ok) return response;
  const refusal = await response.json().catch(() => ({}));
  throw new Error(refusal.message ?? `The server answered with status ${response.status}.`);
}

/** @returns {Promise<ServerInfo>} */
export async function fetchInfo() {
  return (await request("api/info")).json();
}

/** @param {AbortSignal} signal */
export async function fetchExample(signal) {
  return new File([await (await request("example.json", { signal })).blob()], "example.json");
}

/**
 * @param {File} file @param {URLSearchParams} parameters @param {AbortSignal} signal
 * @returns {Promise<Answer>}
 */
export async function fetchClusters(file, parameters, signal) {
  const own = new URLSearchParams({ name: file.name, documents: "true", timings: "true" });
  const address = `api/cluster?${new URLSearchParams([...own, ...parameters])}`;
  const headers = { "Content-Type": "application/octet-stream" };
  return (await request(address, { method: "POST", body: file, headers, signal })).json();
}

/**
 * @param {string} query @param {URLSearchParams} parameters @param {AbortSignal} signal
 * @returns {Promise<Answer>}
 */
export async function fetchHits(query, parameters, signal) {
  const own = new URLSearchParams({ query, timings: "true" });
  const address = `api/search?${new URLSearchParams([...own, ...parameters])}`;
  return { query, ...(await (await request(address, { signal })).json()) };
}
