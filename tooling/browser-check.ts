const OLDEST = 'Chrome or Edge 114, Firefox 125, Safari 17';

/** The newest features that the page needs. Every browser that has them has the rest. */
const NEEDED = [
  '[].toSorted',
  '"".toWellFormed',
  'window.Intl && Intl.Segmenter',
  'document.body.showPopover',
];

const MESSAGE = [
  `This browser is too old for Zhuanming. Use ${OLDEST}, or a later one.`,
  `此浏览器版本过旧，无法运行专名。请使用 ${OLDEST.replace(' or ', '、').replaceAll(', ', '、')} 或更新的版本。`,
]
  .map((sentence) => `<p style="margin:2em">${sentence}</p>`)
  .join('');

/** An inline script in ES5, which runs ahead of the page's own and stops an old browser with a plain message. */
export const BROWSER_CHECK = `if (!(${NEEDED.join(' && ')})) {
  document.body.innerHTML = '<div role="alert">${MESSAGE}</div>';
  window.stop();
}`;
