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

let shown = location.search;
addEventListener("popstate", () => location.search !== shown && location.reload());

// Show the answer to a form, a link or a poll. True if it is this page again, whose scroll position and focus stay.
async function load(address, { isStep, ...options } = {}) {
  let response, text;
  try {
    response = await fetch(address, { ...options, headers: { Accept: "text/html" } });
    text = await response.text();
  } catch {
    return complain("The workbench does not answer. Is its server still running?");
  }
  const page = new DOMParser().parseFromString(text, "text/html");
  if (!response.ok && !response.redirected) {
    if (!response.headers.get("Content-Type")?.includes("json")) return complain(page.querySelector("[data-error]")?.textContent ?? text);
    return complain(response.status === 401 ? "You are signed out. Sign in from another tab, then try again." : JSON.parse(text).detail);
  }
  if (new URL(response.url).pathname !== location.pathname) {
    return options.method || isStep ? location.assign(response.url) : location.replace(response.url);
  }
  const [before, after] = [document, page].map((root) => root.querySelector("[data-poll]"));
  if (before && after) return before.isEqualNode(after) || before.replaceWith(after);
  const focused = document.activeElement;
  const row = rows().indexOf(focused.closest("[data-row]"));
  const scrolled = all("[data-scroll]").map((box) => box.scrollTop);
  document.querySelector("main").replaceWith(page.querySelector("main"));
  document.title = page.title;
  history[isStep ? "pushState" : "replaceState"](null, "", response.url);
  shown = location.search;
  all("[data-scroll]").forEach((box, n) => (box.scrollTop = scrolled[n] ?? 0));
  if (!focused.isConnected) (rows()[Math.min(row, rows().length - 1)] ?? document.querySelector("main")).focus({ preventScroll: true });
  announce((document.querySelector("[data-announce]") ?? document.querySelector(".tabs [aria-current]"))?.textContent ?? "");
  reveal();
  offer();
  return true;
}

// The open cluster's best suggestions. They can take longer than the page, so they follow it.
async function offer() {
  const list = document.querySelector("[data-suggestions]");
  const response = list && (await fetch(list.dataset.suggestions).catch(() => null));
  if (!response?.ok) return;
  const { items } = await response.json();
  if (!items.length) list.append(make("li", "None in this corpus", "soft"));
  for (const { relations, pairs } of items) {
    const count = make("span", pairs === 1 ? "1 pair" : `${pairs} pairs`, "count small");
    list.appendChild(make("li")).append(make("span", relations[0].mid.replace(/^[\s,]+|[\s,]+$/g, "") || "(no words between)"), count);
  }
}
offer();

// One request at a time. Keys typed meanwhile wait for the page that it leaves, and are dropped if it fails.
const isBusy = () => document.body.hasAttribute("aria-busy");
const waiting = [];
async function send(address, options, then) {
  if (isBusy()) return;
  document.body.setAttribute("aria-busy", "true");
  const worked = await load(address, options).finally(() => document.body.removeAttribute("aria-busy"));
  worked ? then?.() : waiting.splice(0);
  while (waiting.length && !isBusy()) replay(waiting.shift());
}

function replay(key) {
  const field = document.activeElement;
  if (press(key, field) || !field.matches("input:not([type=checkbox])")) return;
  key === "Enter" ? field.form.querySelector("button").click() : document.execCommand("insertText", false, key);
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.getAttribute("method") !== "post") return;
  event.preventDefault();
  if (form.dataset.confirm && !confirm(form.dataset.confirm)) return;
  send(form.action, { method: "POST", body: new FormData(form, event.submitter) });
});

// Links that keys follow are loaded in place too, so that the next key cannot land on the page that is going.
document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-key], a[data-stay]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  send(link.href, { isStep: true }, () => {
    if ("stay" in link.dataset) return;
    document.querySelector("main").focus({ preventScroll: true });
    scrollTo(0, 0);
    if (link.hidden) press(link.dataset.key, document.body); // it stood in for a field of the page that it leads to
  });
});

async function poll() {
  if (!document.querySelector("[data-poll]")) return;
  if (!isBusy()) await load(location.href);
  setTimeout(poll, 600);
}
setTimeout(poll, 300);

// Bring the open cluster, and on a phone the present section and tab, into view within their lists.
function reveal() {
  const opened = document.querySelector(".clusters [aria-current]");
  const list = opened?.closest("ul");
  if (list) list.scrollTop = Math.min(opened.offsetTop, Math.max(list.scrollTop, opened.offsetTop + opened.offsetHeight - list.clientHeight));
  all(":is(.side, .tabs) [aria-current]").forEach((link) => (link.parentElement.scrollLeft = link.offsetLeft - 120));
}
reveal();

function closeMenus(except) {
  all(".menu[open]").forEach((menu) => menu.contains(except) || menu.removeAttribute("open"));
}

document.addEventListener("click", (event) => closeMenus(event.target));
document.addEventListener("toggle", ({ target }) => target.open && enter(target), true);

function enter(details) {
  if (details.matches(".menu")) details.lastElementChild.scrollIntoView({ block: "nearest" });
  const field = details.querySelector("input:not([type=hidden]), select");
  if (field && field !== document.activeElement) choose(field);
}

function choose(field) {
  field.focus();
  field.select?.();
}

// Do what a key stands for. True if it stands for anything.
function press(key, target) {
  if (key === "Escape") {
    (target.closest(".menu")?.querySelector("summary") ?? document.querySelector("main")).focus({ preventScroll: true });
    all(".toast").forEach((toast) => toast.remove());
    closeMenus(null);
    return true;
  }
  if (key === "Enter" && target.matches("select")) {
    target.form.querySelector("button").click();
    return true;
  }
  if (target.matches("input:not([type=checkbox]), select, textarea")) return false;
  const row = target.closest("[data-row]");
  if (key === "j" || key === "k") {
    const next = rows()[Math.max(0, rows().indexOf(row) + (key === "j" ? 1 : -1))];
    next?.focus({ preventScroll: true });
    next?.scrollIntoView({ block: "nearest" });
    return true;
  }
  const controls = all("[data-key]").filter((control) => control.dataset.key === key);
  const control = controls.find((control) => [row, null].includes(control.closest("[data-row]")));
  if (control?.matches("input:not([type=checkbox]), select")) choose(control);
  else if (control?.matches(":not(.menu) > summary")) enter(Object.assign(control.parentElement, { open: true }));
  else control?.click();
  return Boolean(control);
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const waits = isBusy() && (key.length === 1 || key === "Enter" || key === "Escape");
  if (waits ? waiting.push(key) : press(key, target)) event.preventDefault();
});

document.addEventListener("change", ({ target }) => {
  if (target.dataset.ticks) all(`[name=${target.dataset.ticks}]`, target.form).forEach((box) => (box.checked = target.checked));
});
