declare module 'opencc-js/dict/TSCharacters' {
  /** OpenCC's table, as `traditional simplified` pairs between bars. */
  const pairs: string;
  export default pairs;
}
