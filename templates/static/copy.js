// The button that copies RLE.
"use strict";

/** `source` is the element that shows the text, and `refresh` brings that up to date. */
function offerCopy(source, refresh = () => {}) {
  const [button, label] = [byId("copy"), byId("copy").textContent];
  button.hidden = false;
  button.onclick = async () => {
    refresh();
    let copied = true;
    try {
      await navigator.clipboard.writeText(`${source.value ?? source.textContent}\n`);
    } catch {
      // Plain HTTP has no clipboard interface.
      if (source.select) source.select();
      else getSelection().selectAllChildren(source);
      copied = document.execCommand("copy");
    }
    button.textContent = copied ? "Copied" : "Selected: now copy it";
    setTimeout(() => (button.textContent = label), 2000);
  };
}
