/** Stands in for the `webgpu` package. */
export const create = () => navigator.gpu;
