// A table whose rows are ticked in the browser, with no trip to the server until an action is chosen.
// `data.list` names the rows and the lexicon's version: ticks last as long as it does, and an action carries it.
function ticks(root, data, { setTriggerValue }) {
  if (root.list !== data.list) Object.assign(root, { list: data.list, ticked: new Set(), anchor: null, sent: false })
  const { ticked } = root

  const refresh = () => {
    boxes.forEach((box, row) => (box.checked = ticked.has(row)))
    all.checked = ticked.size === boxes.length
    all.indeterminate = ticked.size > 0 && !all.checked
    count.textContent = ticked.size ? data.words.ticked.replace("#", ticked.size) : data.words.none
    for (const button of buttons) button.setAttribute("aria-disabled", !ticked.size || root.sent)
  }
  const tick = (from, to, on) => {
    for (let row = Math.min(from, to); row <= Math.max(from, to); row++) on ? ticked.add(row) : ticked.delete(row)
    root.sent = false
    refresh()
  }
  const toggle = (row, event) => {
    tick(event.shiftKey ? (root.anchor ?? row) : row, row, !ticked.has(row))
    root.anchor = row
    boxes[row].focus({ preventScroll: true })
  }
  const act = action => {
    if (!ticked.size || root.sent) return
    root.sent = true
    root.actedFrom = Math.min(...ticked)
    refresh()
    setTriggerValue("picked", { action: action.id, rows: [...ticked], list: data.list })
  }

  const checkbox = (name, on) => el("input", { type: "checkbox", "aria-label": name, on })
  const all = checkbox(data.words.all, { click: () => tick(0, boxes.length - 1, all.checked) })
  const boxes = data.rows.map(row => checkbox(row.name))
  const count = el("span", { class: "count", role: "status" })
  const buttons = data.actions.map(action =>
    el("button", { class: "action", title: action.tip, "aria-keyshortcuts": action.key, on: { click: () => act(action) } },
      action.name, action.key && el("kbd", { "aria-hidden": "true" }, action.key)))

  const piece = ({ text, colour, shade }) => (colour ? el("mark", { style: { "--colour": colour, "--shade": shade } }, text) : text)
  const quote = ({ tag, parts }) => el("div", { class: "quote" }, dim(tag), ...parts.map(piece))
  const rows = data.rows.map((row, number) => {
    const open = event => (event.stopPropagation(), openEntry(root, row.entry, setTriggerValue))
    const click = event => (event.shiftKey || getSelection().isCollapsed || event.target === boxes[number]) && toggle(number, event)
    const mousedown = event => event.shiftKey && event.preventDefault() // or it would select the text between
    return el("tr", { on: { click, mousedown } },
      el("td", {}, boxes[number]),
      el("td", { class: "name" }, el("button", { on: { click: open } }, row.name),
        row.badge && el("span", { class: "badge" }, row.badge), row.aside && el("div", { class: "dim" }, row.aside)),
      ...row.cells.map(cell => el("td", {}, cell)),
      row.quotes && el("td", { class: "quotes" }, ...row.quotes.map(quote), row.quotes.length ? null : dim(data.words.unquoted)))
  })

  // Letters go by the key's place, so that they work while the keyboard types Korean.
  const keydown = event => {
    if (event.ctrlKey || event.metaKey || event.altKey) return
    const at = rows.findIndex(row => row.contains(event.target))
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key]
    const action = data.actions.find(({ key }) => key && [`Key${key}`, `Digit${key}`, `Numpad${key}`].includes(event.code))
    if (step && boxes[at + step]) {
      if (event.shiftKey) tick(Math.max(at, 0), at + step, true)
      boxes[at + step].focus()
    } else if (action && !event.repeat) {
      if (!ticked.size && at >= 0) tick(at, at, true)
      act(action)
    } else return
    event.preventDefault()
    event.stopPropagation()
  }

  const head = el("tr", {}, el("td", {}, all), ...data.columns.map(name => el("th", {}, name)))
  root.replaceChildren(el("div", { class: data.rows[0]?.quotes ? "ticks quoting" : "ticks", on: { keydown } },
    el("div", { class: "actions" }, count, ...buttons),
    el("table", {}, el("thead", {}, head), el("tbody", {}, ...rows))))
  refresh()
  if (root.actedFrom != null) {
    const next = boxes[Math.min(root.actedFrom, boxes.length - 1)]
    root.actedFrom = null
    setTimeout(() => next?.focus({ preventScroll: true }))
  }
}

Object.assign(parts, { ticks })
