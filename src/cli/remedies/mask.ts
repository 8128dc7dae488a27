export default {
  uncheckedRemoved: () => '--keep-unchecked keeps them.',
};
