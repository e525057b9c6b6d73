// Comforts on top of pages that work without them: forms that keep the reader's place, keys, live progress.
"use strict";

const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const rows = () => all("[data-row]");
const make = (tag, textContent = "", className = "") => Object.assign(document.createElement(tag), { textContent, className });

function announce(text) {
  const announcer = document.getElementById("announcer");
  if (announcer.textContent !== text) announcer.textContent = text;
}

function complain(text) {
  all(".toast").forEach((toast) => toast.remove());
  const toast = make("p", text, "notice toast bad");
  toast.setAttribute("role", "alert");
  document.querySelector("main").append(toast);
}

// Show the answer to a form or a poll. On the same page, the scroll position and the focus stay.
async function load(address, options) {
  let response;
  try {
    response = await fetch(address, { ...options, headers: { Accept: "text/html" } });
  } catch {
    return complain("The workbench does not answer. Is `relmap serve` still running?");
  }
  const text = await response.text();
  const page = new DOMParser().parseFromString(text, "text/html");
  if (!response.ok && !response.redirected) {
    const isProblem = response.headers.get("Content-Type")?.includes("json");
    return complain(isProblem ? JSON.parse(text).detail : (page.querySelector("[data-error]")?.textContent ?? text));
  }
  if (new URL(response.url).pathname !== location.pathname) {
    return options ? location.assign(response.url) : location.replace(response.url);
  }
  const focused = document.activeElement;
  const row = rows().indexOf(focused.closest("[data-row]"));
  const scrolled = all("[data-scroll]").map((box) => box.scrollTop);
  document.querySelector("main").replaceWith(page.querySelector("main"));
  history.replaceState(null, "", response.url);
  all("[data-scroll]").forEach((box, n) => (box.scrollTop = scrolled[n] ?? 0));
  const next = rows()[Math.min(row, rows().length - 1)] ?? document.getElementById(focused.id);
  if (!focused.isConnected) (next ?? document.querySelector("main")).focus({ preventScroll: true });
  const news = document.querySelector("[data-announce]");
  if (news) announce(news.textContent);
  offer();
}

// The open cluster's best suggestions. They can take longer than the page, so they follow it.
async function offer() {
  const list = document.querySelector("[data-suggestions]");
  const response = list && (await fetch(list.dataset.suggestions).catch(() => null));
  if (!response?.ok) return;
  const { items } = await response.json();
  if (!items.length) list.append(make("li", "None in this corpus", "soft"));
  for (const { wording, pairs } of items) {
    const count = make("span", pairs === 1 ? "1 pair" : `${pairs} pairs`, "count small");
    list.appendChild(make("li")).append(make("span", wording || "(no words between)"), count);
  }
}
offer();

// One form at a time: each must see the page that the one before it left.
let sending = false;
document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (form.getAttribute("method") !== "post") return;
  event.preventDefault();
  if (sending || (form.dataset.confirm && !confirm(form.dataset.confirm))) return;
  sending = true;
  document.body.setAttribute("aria-busy", "true");
  await load(form.action, { method: "POST", body: new FormData(form, event.submitter) }).finally(() => {
    sending = false;
    document.body.removeAttribute("aria-busy");
  });
});

async function poll() {
  if (!document.querySelector("[data-poll]")) return;
  if (!sending) await load(location.href);
  setTimeout(poll, 600);
}
setTimeout(poll, 300);

// Bring the open cluster, and on a phone the present section, into view within their lists.
const opened = document.querySelector(".clusters [aria-current]");
if (opened) opened.closest("ul").scrollTop = opened.offsetTop - 80;
const section = document.querySelector(".side [aria-current]");
if (section) section.parentElement.scrollLeft = section.offsetLeft - 120;

function closeMenus(except) {
  all(".menu[open]").forEach((menu) => menu.contains(except) || menu.removeAttribute("open"));
}

document.addEventListener("click", (event) => closeMenus(event.target));
document.addEventListener("toggle", ({ target }) => target.open && enter(target), true);

function enter(details) {
  if (details.matches(".menu")) details.lastElementChild.scrollIntoView({ block: "nearest" });
  const field = details.querySelector("input:not([type=hidden]), select");
  field?.focus();
  field?.select?.();
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (key === "Escape") {
    (target.closest(".menu")?.querySelector("summary") ?? document.querySelector("main")).focus({ preventScroll: true });
    all(".toast").forEach((toast) => toast.remove());
    return closeMenus(null);
  }
  if (key === "Enter" && target.matches("select")) {
    event.preventDefault();
    return target.form.querySelector("button").click();
  }
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (target.matches("input:not([type=checkbox]), select, textarea")) return;
  const row = target.closest("[data-row]");
  if (key === "j" || key === "k") {
    const next = rows()[Math.max(0, rows().indexOf(row) + (key === "j" ? 1 : -1))];
    next?.focus({ preventScroll: true });
    return next?.scrollIntoView({ block: "nearest" });
  }
  const controls = all("[data-key]").filter((control) => control.dataset.key === key);
  const control = controls.find((control) => [row, null].includes(control.closest("[data-row]")));
  if (!control) return;
  event.preventDefault();
  control.matches("input:not([type=checkbox]), select") ? control.focus() : control.click();
});

document.addEventListener("change", ({ target }) => {
  const chosen = target.closest(".drop")?.querySelector("strong");
  if (chosen && target.files.length) {
    chosen.textContent = target.files.length > 1 ? `${target.files.length} files` : target.files[0].name;
  }
  if (target.dataset.ticks) all(`[name=${target.dataset.ticks}]`, target.form).forEach((box) => (box.checked = target.checked));
});

for (const type of ["dragenter", "dragleave", "drop"]) {
  document.addEventListener(type, ({ target }) => target.closest(".drop")?.classList.toggle("over", type === "dragenter"));
}
