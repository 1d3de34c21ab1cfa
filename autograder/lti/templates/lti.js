// Conveniences only: every page works without them.
const on = (id, use) => {
  const element = document.getElementById(id);
  if (element) use(element);
};

const { poll: pollUrl, address, delivering } = document.querySelector("main").dataset;

// A page that answers a form stands in the history under its own address, so that Back and reloading work.
if (address) history.replaceState(null, "", address);

// While a score is on its way, the parts that say so are renewed in place. What has been typed stays.
async function renew(delay) {
  try {
    const reply = await fetch(location.pathname);
    if (reply.status === 403) return;
    const fresh = new DOMParser().parseFromString(await reply.text(), "text/html");
    for (const part of document.querySelectorAll("[data-live]")) {
      const next = fresh.getElementById(part.id);
      if (next && next.textContent !== part.textContent) part.replaceChildren(...next.childNodes);
    }
    if (reply.ok && !fresh.querySelector("main").dataset.delivering) return;
  } catch {}
  setTimeout(renew, delay, Math.min(delay * 1.5, 30000));
}
if (delivering) setTimeout(renew, 700, 1000);

// Show the result as soon as there is one. The service may be restarting, so a failure only means "not yet".
async function poll(delay) {
  try {
    const reply = await fetch(pollUrl);
    if (reply.status === 403 || (await reply.json()).waiting === 0) {
      // A reload would drop a file that has just been chosen.
      if (!document.querySelector("input[type=file]")?.value) location.replace(location.pathname);
      return;
    }
  } catch {}
  setTimeout(poll, delay, Math.min(delay * 1.3, 5000));
}
if (pollUrl) setTimeout(poll, 300, 400);

document.querySelector("input[data-bytes]")?.addEventListener("change", ({ target }) => {
  const bytes = [...target.files].reduce((sum, file) => sum + file.size, 0);
  target.setCustomValidity(bytes > target.dataset.bytes ? target.dataset.tooLarge : "");
  if (target.files.length) target.reportValidity();
});

on("filter", (filter) => {
  filter.hidden = false;
  filter.addEventListener("input", () => {
    const wanted = filter.value.trim().toLowerCase();
    for (const row of document.querySelectorAll("#class tbody tr")) {
      row.hidden = !row.textContent.toLowerCase().includes(wanted);
    }
  });
});

on("close-registration", (button) =>
  button.addEventListener("click", () =>
    (window.opener || window.parent).postMessage({ subject: "org.imsglobal.lti.close" }, "*"),
  ),
);

// An LMS expects a deep link from its own frame. A window that was opened for want of cookies passes it there.
on("own-window", () =>
  addEventListener("message", ({ origin, data, source }) => {
    if (origin !== location.origin || data.subject !== "deep-link") return;
    const form = Object.assign(document.createElement("form"), { method: "post", action: data.url, hidden: true });
    form.append(Object.assign(document.createElement("input"), { name: "JWT", value: data.token }));
    document.body.append(form);
    source.postMessage({ subject: "deep-link-taken" }, origin);
    form.submit();
  }),
);
on("deep-link", (form) => {
  if (!window.opener) return form.submit();
  const alone = setTimeout(() => form.submit(), 2000);
  addEventListener("message", ({ origin, data }) => {
    if (origin !== location.origin || data.subject !== "deep-link-taken") return;
    clearTimeout(alone);
    close();
  });
  window.opener.postMessage({ subject: "deep-link", url: form.action, token: form.JWT.value }, location.origin);
});
