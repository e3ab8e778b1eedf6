import { spawn } from "node:child_process";

export function startBackend(): void {
  const env = { VODOU_STACK: "desktop", ...process.env };
  spawn("engine", ["daemon"], { env, detached: true }).unref();
}
