/** Stands in for tests/support/swiftshader.ts, so that the suite takes the machine's own driver. */
export function offerSwiftShader() {}
