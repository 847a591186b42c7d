import { UserError } from "../../base/errors.js";
import { availableBackends } from "./backends.js";
import type { Backend } from "./kernels.js";

export const DEVICES = ["cpu", "gpu"] as const;
export type Device = (typeof DEVICES)[number];

export interface DeviceOptions {
  /** Where networks run: `cpu` by default, or `gpu`, which needs the optional package `webgpu`. */
  readonly device?: Device;
}

/** A device's fastest back end. If it has none, the `UserError` says what to install. */
export async function backendOn(device: Device = "cpu"): Promise<Backend> {
  if (!DEVICES.includes(device)) throw new UserError(`there is no device "${device}"; there are ${DEVICES.join(", ")}`);
  if (device === "cpu") return availableBackends()[0];
  const backend = await (await import("./gpu/backend.js")).gpuBackend();
  if (backend.isSoftware && !process.env.VULNLENS_SOFTWARE_GPU) {
    throw new UserError(
      `cannot use a GPU: there is only ${backend.name}, which is software and slower than the cpu device; install your GPU's driver, or set VULNLENS_SOFTWARE_GPU=1 to use it anyway`,
    );
  }
  return backend;
}
