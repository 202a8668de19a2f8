// Lit text with a row for each clause: its own verdict, and its share of the sum.
function clauses(root, data, component) {
  reviews(root, data, component)
  root.querySelectorAll(".review").forEach((node, number) => {
    const { verdict } = data.rows[number]
    if (!verdict) return
    node.classList.add("clause")
    node.style.setProperty("--edge", verdict.colour)
    node.append(el("span", { class: "side" }, el("span", {}, verdict.title), el("b", { title: data.share }, verdict.share)))
  })
}

Object.assign(parts, { clauses })
