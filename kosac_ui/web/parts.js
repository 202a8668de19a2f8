// The drawn parts of the pages. Users' text only ever becomes a text node or an attribute value, never markup.
function el(tag, options = {}, ...children) {
  const { style = {}, on = {}, ...attributes } = options
  const node = document.createElement(tag)
  for (const [name, value] of Object.entries(attributes)) if (value != null) node.setAttribute(name, value)
  for (const [name, value] of Object.entries(style)) if (value != null) node.style.setProperty(name, value)
  for (const [name, handler] of Object.entries(on)) node.addEventListener(name, handler)
  node.append(...children.filter(child => child != null && child !== ""))
  return node
}

const dim = text => (text ? el("span", { class: "dim" }, text) : null)

// Streamlit's dialog cannot see into a shadow root: Tab would skip these parts, and closing it would drop the focus.
function leaveTabToBrowser(event) {
  if (event.key === "Tab") event.stopPropagation()
}

function tabThroughDialog(root) {
  root.getRootNode().host?.closest('[role="dialog"]')?.addEventListener("keydown", leaveTabToBrowser)
}

const stops = root => [...root.querySelectorAll("button, [tabindex]")]

function refocusAfterDialog(root) {
  const place = stops(root).findIndex(node => node.matches(":focus-visible"))
  if (place < 0 || document.querySelector('[role="dialog"]')) return
  let opened = false
  const watcher = new MutationObserver(() => {
    if (document.querySelector('[role="dialog"]')) return (opened = true)
    if (!opened) return
    watcher.disconnect()
    setTimeout(() => stops(root)[place]?.focus({ preventScroll: true }), 50)
  })
  watcher.observe(document.body, { childList: true, subtree: true })
}

function openEntry(root, entry, setTriggerValue) {
  refocusAfterDialog(root)
  setTriggerValue("picked", { entry })
}

const rowButton = (words, row, setTriggerValue, name) =>
  el("button", { class: "open", "aria-label": name, on: { click: () => setTriggerValue("picked", { row }) } }, words)

// The box is written to only when Python raises `revision`, so neither the caret nor an IME composition is disturbed.
function editor(root, data, { setStateValue }) {
  const box = root.querySelector("textarea") ?? root.appendChild(el("textarea", { spellcheck: "false" }))
  box.setAttribute("aria-label", data.label)
  box.placeholder = data.label
  if (box.revision !== data.revision) {
    box.revision = data.revision
    box.value = data.text
  }
  box.oninput = () => {
    const send = () => {
      box.sentAt = Date.now()
      setStateValue("typed", { text: box.value.toWellFormed?.() ?? box.value, revision: box.revision })
    }
    clearTimeout(box.timer)
    const wait = 120 - (Date.now() - (box.sentAt ?? 0))
    if (wait <= 0) send()
    else box.timer = setTimeout(send, wait)
  }
}

function reviews(root, data, { setTriggerValue }) {
  const tip = el("div", { class: "tip", role: "tooltip", hidden: "" })
  const show = (mark, lines) => {
    tip.replaceChildren(...lines.map(([head, rest]) => el("div", {}, el("b", {}, head), el("br"), dim(rest))))
    tip.hidden = false
    tip.style.left = tip.style.top = "0"
    const at = mark.getBoundingClientRect()
    const own = tip.getBoundingClientRect()
    const top = at.bottom + own.height + 8 < innerHeight ? at.bottom + 6 : Math.max(0, at.top - own.height - 6)
    tip.style.left = `${Math.max(4, Math.min(at.left, innerWidth - own.width - 8)) - own.left}px`
    tip.style.top = `${top - own.top}px`
  }
  const hide = () => (tip.hidden = true)
  const piece = part => {
    if (!part.colour) return part.text
    const style = { "--colour": part.colour, "--shade": part.shade, "--line": part.flipped ? "dashed" : null }
    if (!part.entry) return el("mark", { style }, part.text)
    const open = () => (hide(), openEntry(root, part.entry, setTriggerValue))
    const point = event => show(event.currentTarget, part.tip)
    const on = { mouseenter: point, focus: point, mouseleave: hide, blur: hide, click: open }
    on.keydown = event => {
      if (event.key === "Escape") hide()
      if (event.key === "Enter" || event.key === " ") event.preventDefault(), open()
    }
    // In a list the keyboard goes from text to text, and reaches a text's words by opening it.
    return el("mark", { style, on, tabindex: data.open ? null : 0, role: "button", "data-sign": part.sign }, part.text)
  }
  const rows = data.rows.map((row, number) =>
    el("div", { class: "review" },
      row.tag && el("span", { class: "tag" }, row.tag),
      el("div", { class: "text" }, ...row.parts.map(piece)),
      data.open && rowButton(data.open, number, setTriggerValue)))
  root.replaceChildren(el("div", { class: data.large ? "large" : null }, ...rows), tip)
}

function table(root, data, { setTriggerValue }) {
  const bars = data.rows.some(row => row.bar || row.action)
  const head = el("tr", {}, el("th", {}, data.columns[0]), bars ? el("td") : null, ...data.columns.slice(1).map(name => el("th", {}, name)))
  const rows = data.rows.map((row, number) => {
    const on = row.entry ? { click: () => openEntry(root, row.entry, setTriggerValue) } : {}
    const [from, to] = row.bar ?? [0, 0]
    const style = { "--colour": row.colour, "margin-left": `${100 * from}%`, width: `${100 * (to - from)}%` }
    return el("tr", { class: row.entry ? "link" : row.total ? "total" : null, on },
      el("td", {}, el(row.entry ? "button" : "span", {}, row.name), row.badge && el("span", { class: "badge" }, row.badge), dim(row.aside)),
      row.action ? el("td", {}, rowButton(row.action, number, setTriggerValue, `${row.action}: ${row.name}`))
        : bars ? el("td", { class: "bar" }, el("div", { style })) : null,
      ...row.cells.map(cell => el("td", {}, cell)))
  })
  const caption = data.title && el("caption", { style: { "--colour": data.colour } }, data.title, dim(data.subtitle))
  root.replaceChildren(el("div", { class: "scroll" }, el("table", {}, caption, el("thead", {}, head), el("tbody", {}, ...rows))))
}

function grid(root, data, { setTriggerValue }) {
  const cell = ({ text, colour, shade, id, chosen, name }) =>
    el("td", {}, el("button", {
      style: { "--colour": colour, "--shade": shade }, "aria-pressed": chosen, "aria-label": name,
      on: { click: () => setTriggerValue("picked", { cell: id }) },
    }, text))
  root.replaceChildren(el("div", { class: "scroll" }, el("table", { class: "grid" },
    el("tr", {}, ...data.columns.map(name => el("th", {}, name))),
    ...data.rows.map(row => el("tr", {}, el("th", {}, row.name), ...row.cells.map(cell))))))
}

function verdict(root, data) {
  const bar = share => el("div", { style: { "--colour": share.colour, flex: share.value } })
  root.replaceChildren(
    el("div", { class: "verdict", role: "status", style: { "--colour": data.colour } }, el("b", {}, data.title), dim(data.detail)),
    el("div", { class: "shares" }, ...data.shares.map(bar)),
    el("div", { class: "legend" }, ...data.shares.map(share => el("span", {}, share.text))))
}

function top() {
  document.querySelector('[data-testid="stMain"]')?.scrollTo({ top: 0 })
}

// Buttons that save the chart above them as it looks now, on the page's own background.
function save(root, data) {
  const download = format => {
    const plot = root.getRootNode().host.closest('[class*="st-key-chart-box-"]').querySelector(".js-plotly-plot")
    const layout = { ...plot.layout, paper_bgcolor: getComputedStyle(root).getPropertyValue("--st-background-color") }
    const size = { width: Math.max(plot.clientWidth, 640), height: plot.clientHeight, scale: format === "png" ? 2 : 1 }
    window.Plotly.downloadImage({ data: plot.data, layout }, { format, filename: data.name, ...size })
  }
  const button = ([format, name]) =>
    el("button", { "aria-label": name, title: name, on: { click: () => download(format) } }, `↓ ${format.toUpperCase()}`)
  root.replaceChildren(el("div", { class: "save" }, ...Object.entries(data.formats).map(button)))
}

// A script that follows this one adds its own parts here.
const parts = { editor, reviews, table, grid, verdict, top, save }

export default function (component) {
  const { parentElement, data } = component
  const root = parentElement.querySelector(".root")
  const signature = JSON.stringify(data)
  if (data.part !== "editor" && root.signature === signature) return
  root.signature = signature
  const focused = stops(root).indexOf(root.getRootNode().activeElement)
  parts[data.part](root, data, component)
  stops(root)[focused]?.focus({ preventScroll: true })
  tabThroughDialog(root)
}
