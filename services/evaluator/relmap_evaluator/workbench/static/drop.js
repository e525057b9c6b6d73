// Files and folders, dropped anywhere on a page that adds documents. A browser would leave the page to show them.
"use strict";

const zone = document.querySelector(".drop");
const picker = zone.querySelector("input");

async function* filesIn(entry) {
  if (entry.isFile) return yield new Promise((done, fail) => entry.file(done, fail));
  const reader = entry.createReader();
  for (let batch; (batch = await new Promise((done, fail) => reader.readEntries(done, fail))).length; ) {
    for (const child of batch) if (!child.name.startsWith(".")) yield* filesIn(child);
  }
}

function showChosen() {
  const { files } = picker;
  zone.querySelector("strong").textContent = files.length === 1 ? files[0].name : `${files.length} files`;
}

picker.addEventListener("change", showChosen);
document.addEventListener("dragleave", () => zone.classList.remove("over"));
document.addEventListener("dragover", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  zone.classList.add("over");
});

// A second drop adds to the first.
document.addEventListener("drop", async (event) => {
  const dropped = [...event.dataTransfer.items].filter((item) => item.kind === "file");
  if (!dropped.length) return;
  event.preventDefault();
  zone.classList.remove("over");
  const chosen = new DataTransfer();
  for (const file of picker.files) chosen.items.add(file);
  for (const [entry, file] of dropped.map((item) => [item.webkitGetAsEntry(), item.getAsFile()])) {
    for await (const found of entry?.isDirectory ? filesIn(entry) : [file]) chosen.items.add(found);
  }
  picker.files = chosen.files;
  showChosen();
});
