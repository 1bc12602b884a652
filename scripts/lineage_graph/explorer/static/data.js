// Reads what explorer/page.py packed.

/** @type {Map<string, string>} */
const arrived = new Map();

Object.assign(globalThis, {
  lineageData: (/** @type {string} */ name, /** @type {string} */ packed) => arrived.set(name, packed),
});

/** @param {string} packed @returns {Promise<unknown>} */
export function unpack(packed) {
  const text = atob(packed);
  const bytes = new Uint8Array(text.length);
  for (let place = 0; place < text.length; place++) bytes[place] = text.charCodeAt(place);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

/** @param {string} folder @param {string} name */
export async function load(folder, name) {
  const script = Object.assign(document.createElement("script"), { src: `${folder}/${name}.js` });
  await new Promise((done) => {
    script.onload = script.onerror = done;
    document.head.append(script);
  });
  script.remove();
  const packed = arrived.get(name);
  if (packed === undefined) {
    throw new Error(`${folder}/${name}.js could not be read. If the site has been written again, reload this page.`);
  }
  arrived.delete(name);
  return unpack(packed);
}
