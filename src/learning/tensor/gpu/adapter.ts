import { messageOf } from "../../../base/errors.js";
import { type Adapter, WAVE_WORDS } from "./protocol.js";

/** In a variable, so that the project compiles without the package. */
const PACKAGE = "webgpu";
const INSTALL = `npm install ${PACKAGE}@0.6`;

/** Kernels check no index on any back end, and each fills its workgroup's memory before reading it. */
const DAWN_OPTIONS = ["enable-dawn-features=disable_robustness,disable_workgroup_init"];

/** Dawn frees all that it made once this is collected. */
let dawn: GPU | undefined;

async function loadDawn(): Promise<GPU> {
  try {
    const { create }: { create(options: string[]): GPU } = await import(PACKAGE);
    return create(DAWN_OPTIONS);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ERR_MODULE_NOT_FOUND") {
      throw new Error(`the package ${PACKAGE} does not load: ${messageOf(error)}`);
    }
    throw new Error(`the optional package ${PACKAGE} is not installed; run "${INSTALL}" where vulnlens is installed`);
  }
}

/** The fastest adapter's device. What it throws tells a user what to install. */
export async function openDevice(): Promise<{ device: GPUDevice; adapter: Adapter }> {
  dawn ??= await loadDawn();
  const found = await dawn.requestAdapter({ powerPreference: "high-performance" });
  if (!found) {
    throw new Error("WebGPU finds no GPU; install its driver, and on Linux also the Vulkan loader (libvulkan1)");
  }
  const { maxBufferSize, maxStorageBufferBindingSize } = found.limits;
  if (!(Reflect.get(found.limits, "maxImmediateSize") >= WAVE_WORDS * 4)) {
    throw new Error(`the package ${PACKAGE} is too old; run "${INSTALL}"`);
  }
  const device = await found.requestDevice({ requiredLimits: { maxBufferSize, maxStorageBufferBindingSize } });
  const adapter = {
    name: found.info.device.replaceAll("-", " ").trim() || found.info.description,
    isSoftware: found.info.isFallbackAdapter,
    limitBytes: Math.min(maxBufferSize, maxStorageBufferBindingSize),
  };
  return { device, adapter };
}
