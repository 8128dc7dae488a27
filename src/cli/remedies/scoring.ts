export default { mapped: () => '--types gives a map of your own' };
