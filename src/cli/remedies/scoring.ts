export default { mapped: (): string => '--types gives a map of your own' };
