// build.js gives this name to the JavaScript that Emscripten writes.
declare module "rulec-module" {
  const createRulec: import("../../platforms/wasm/module.js").Create;
  export default createRulec;
}
