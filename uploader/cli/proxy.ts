import { EnvHttpProxyAgent, setGlobalDispatcher } from "undici";

/** Node's fetch ignores HTTPS_PROXY, behind which many clusters sit. A hub on this machine is always reached directly. */
export function useProxy(): void {
  const noProxy = [process.env.no_proxy ?? process.env.NO_PROXY, "localhost,127.0.0.1,[::1]"].filter(Boolean);
  setGlobalDispatcher(new EnvHttpProxyAgent({ noProxy: noProxy[0] === "*" ? "*" : noProxy.join(",") }));
}
