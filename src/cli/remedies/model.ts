const convert = (): string => 'Use `zhuanming convert`.';

export default { notSafetensors: convert, noDescription: convert };
