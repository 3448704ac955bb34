// The run's data. What only a cell's panel needs is unpacked when it is first asked for.

async function unpack(id) {
  const text = document.getElementById(id).textContent;
  const bytes = Uint8Array.fromBase64?.(text) ?? Uint8Array.from(atob(text), (each) => each.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

const data = await unpack("index");
const items = new Map([...document.querySelectorAll("#opening .bug")].map((item) => [item.dataset.bug, item]));
const rows = data.rows.map((row, place) => ({ ...row, place, lanes: data.lanes[row.table], item: items.get(row.id) }));
const rowsById = new Map(rows.map((row) => [row.id, row]));
const DECISIVE = new Set(rows.flatMap((row) => [row.library, ...row.projects]).filter(Boolean));
const LIBRARIES = [...new Set(rows.map((row) => row.library))].filter(Boolean);

// The page's one count: cases with one cause count once, and what is no known defect not at all.
const knownAmong = (found) => new Set(found.map(({ row }) => row.cause).filter(Boolean)).size;
const KNOWN = knownAmong(rows.map((row) => ({ row })));

let unpackedCells;
const cellData = () => (unpackedCells ??= unpack("cells"));
