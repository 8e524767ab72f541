import { useEffect } from "preact/hooks";

import { change } from "../change";
import { deletedIds, setDeleted } from "../deleted";
import { moveNode } from "../edit/nodes";
import { dropFields, dropInput } from "../forms/drops";
import { askNewNodes } from "../forms/nodes";
import { askAssertion } from "../forms/totals";
import { isAttribute, lineage, type Item } from "../items";
import { refreshOutline } from "../refresh";
import { editor } from "../editor";
import {
  direction,
  hasOpen,
  outline,
  outlineProblem,
  search,
  selectedIds,
  selection,
  wholeSchema,
  type Dragged,
} from "../state";
import { fewRows, InSight } from "./in_sight";
import { classes, counted, dragSource, dropTarget, Empty, Icon, IconButton, ProblemText } from "./parts";
import { pickFile } from "./picker";
import { nodeCommands } from "./tree_commands";
import { cursor, findingsByRow, fold, isMatch, isOpen, navigate, rows, select, selectedInOrder } from "./tree_state";

const compact = new Intl.NumberFormat("en", { notation: "compact" });

function FindingMark({ item }: { item: Item }) {
  const found = findingsByRow.value.get(item.id);
  if (!found) return null;
  const level = found.some(({ isError }) => isError) ? "error" : "warning";
  return (
    <span class={`mark ${level}`} title={[...new Set(found.map(({ message }) => message))].slice(0, 10).join("\n")}>
      {level}
    </span>
  );
}

function Marks({ item }: { item: Item }) {
  const hasSource = hasOpen("sample") || hasOpen("schema");
  return (
    <>
      {item.required && (
        <span class="required" title="The schema requires it">
          *
        </span>
      )}
      {item.loop && (
        <span class="mark loop" title={`Each is a row of ${item.loop}`}>
          loop
        </span>
      )}
      {item.like && <span class="mark loop">like {item.like}</span>}
      {item.group && <span class="mark group">group</span>}
      {item.key && <span class="mark key">key</span>}
      {item.repeats && !item.loop && !item.group && !item.like && <span class="mark">repeats</span>}
      {item.ignored && !item.parent?.ignored && <span class="mark">ignored</span>}
      {item.assertions?.map((message) => (
        <span class="mark assertion" title={message} onClick={() => askAssertion(item, message)}>
          assert
        </span>
      ))}
      <FindingMark item={item} />
      {item.unknown && hasSource && (
        <span class="mark" title="No sample or schema has it">
          added
        </span>
      )}
    </>
  );
}

function detailOf({ constant, column, example, type }: Item): string | undefined {
  if (direction.value === "build" && column) return `← ${column}`;
  return direction.value === "build" && constant ? `= ${constant}` : (example ?? type);
}

function receiver(item: Item, what: Dragged): (() => Promise<void>) | undefined {
  if (what.kind === "fields") return () => dropFields(what.input, what.fields, item);
  if (what.kind === "input") return () => dropInput(what.input, item);
  const [moved] = what.kind === "nodes" ? what.items : [];
  const isSibling = moved && moved.id !== item.id && moved.parent?.id === item.parent?.id;
  return isSibling ? () => change((draft) => moveNode(draft, moved, item)) : undefined;
}

function onTreeKey(event: KeyboardEvent): void {
  const pressed = event.ctrlKey || event.metaKey ? "" : (event.altKey ? "Alt+" : "") + event.key;
  const command = nodeCommands.value.find(({ key }) => key.toLowerCase() === pressed.toLowerCase());
  command?.run?.();
  if (command || (cursor.value && navigate(event, cursor.value))) event.preventDefault();
}

function Row({ item }: { item: Item }) {
  const isSelected = selectedIds.value.includes(item.id);
  const canOpen = item.unloaded ?? item.items.length > 0;
  const drag = dragSource(() => {
    if (!isSelected) select(item);
    return { kind: "nodes", items: selectedInOrder() };
  });
  const onFold = (event: Event) => {
    event.stopPropagation();
    if (canOpen) fold(item, !isOpen(item));
  };
  return (
    <div
      role="treeitem"
      id={`node-${encodeURIComponent(item.id)}`}
      aria-label={item.path.join("/")}
      aria-level={item.path.length}
      aria-selected={isSelected}
      aria-expanded={canOpen ? isOpen(item) : undefined}
      data-node={item.id}
      class={classes({
        node: true,
        cursor: item === cursor.value,
        mapped: item.column ?? item.constant,
        absent: item.count === 0 && !item.line && direction.value === "flatten" && hasOpen("sample"),
        ignored: !item.column && lineage(item).some(({ ignored }) => ignored),
        match: isMatch(item),
      })}
      style={{ "--level": item.path.length - 1 }}
      onClick={(event) => select(item, event.shiftKey ? "range" : event.ctrlKey || event.metaKey ? "toggle" : "alone")}
      onDblClick={(event) => (item.holdsText ? nodeCommands.value[0]?.run?.() : onFold(event))}
      {...drag}
      {...(direction.value === "build" && dropTarget((what) => receiver(item, what)))}
    >
      <span class="twisty" onClick={canOpen ? onFold : undefined} onDblClick={(event) => event.stopPropagation()}>
        {canOpen && <Icon name="chevron" />}
      </span>
      <span class={isAttribute(item) ? "step attribute" : "step"}>{item.step}</span>
      <Marks item={item} />
      <span class="example" title={item.example}>
        {detailOf(item)}
      </span>
      {item.count > 0 && !item.conditional && (
        <span class="count" title={`Occurs ${item.count.toLocaleString("en")} times`}>
          {compact.format(item.count)}×
        </span>
      )}
    </div>
  );
}

const [rowHeight, rowsInStretch] = [21, 20];

function Rows() {
  const all = rows.value;
  const isWanted = (item: Item) => all.length <= fewRows || item === cursor.value || item.id === selectedIds.value[0];
  return Array.from({ length: Math.ceil(all.length / rowsInStretch) }, (_, index) => {
    const items = all.slice(index * rowsInStretch, (index + 1) * rowsInStretch);
    const draw = () => items.map((item) => <Row key={item.id} item={item} />);
    return <InSight height={items.length * rowHeight} isWanted={items.some(isWanted)} draw={draw} />;
  });
}

function Toolbar() {
  return (
    <div class="toolbar" role="toolbar" aria-label="Selected nodes">
      {nodeCommands.value.map(({ label, icon, key, help, run, isOn }) => {
        const common = {
          title: `${help} (${key.length === 1 ? key.toUpperCase() : key})`,
          disabled: !run,
          // The keys go on working on the tree, also if the button no longer suits the selection.
          onClick: () => (document.querySelector<HTMLElement>(".tree")?.focus(), run?.()),
        };
        if (icon) return <IconButton icon={icon} label={label} {...common} />;
        return (
          <button class="plain" aria-pressed={isOn} {...common}>
            {label}
          </button>
        );
      })}
    </div>
  );
}

function NoTree() {
  if (search.value)
    return <Empty title="Nothing found">No element or attribute has “{search.value}” in its name.</Empty>;
  if (outlineProblem.value)
    return <Empty title="No tree yet">It shows once the mistake under the YAML is corrected.</Empty>;
  if (!outline.value.scan.done) return <Empty title="Reading…">{null}</Empty>;
  return (
    <Empty title="No tree yet">
      <span>It comes from an XML sample, an XSD or a DTD.</span>
      <span class="choices">
        <button class="primary" onClick={pickFile}>
          Open a file…
        </button>
        <button onClick={() => askNewNodes(undefined, "element")}>Start from a root element</button>
      </span>
    </Empty>
  );
}

function WholeSchema() {
  const toggle = () => {
    wholeSchema.value = !wholeSchema.value;
    void refreshOutline();
  };
  return (
    <label title="Also show what the schema allows and the samples lack">
      <input type="checkbox" checked={wholeSchema.value} onChange={toggle} /> Whole schema
    </label>
  );
}

export function Tree() {
  const { scan } = outline.value;
  const activeId = cursor.value && `node-${encodeURIComponent(cursor.value.id)}`;
  const lastSelected = selectedIds.value.length === 1 ? selectedIds.value[0] : cursor.value?.id;
  useEffect(() => {
    document.getElementById(`node-${encodeURIComponent(lastSelected ?? "")}`)?.scrollIntoView({ block: "nearest" });
  }, [lastSelected]);
  const onSearch = (text: string) => {
    search.value = text;
    void refreshOutline();
  };
  const onFocus = (event: { currentTarget: Element }) => {
    if (cursor.value && selection.value.length === 0 && event.currentTarget.matches(":focus-visible"))
      select(cursor.value);
  };
  return (
    <section class="pane tree-pane">
      <header>
        <h2>{direction.value === "flatten" ? "Source XML" : "Target XML"}</h2>
        {!scan.done && scan.progress > 0 && <small role="status">reading, {Math.floor(scan.progress * 100)}%</small>}
        {outline.value.hasSampleAndSchema && <WholeSchema />}
        <input
          type="search"
          placeholder="Search"
          aria-label="Search the tree"
          onInput={(event) => onSearch(event.currentTarget.value)}
        />
      </header>
      <Toolbar />
      {scan.problem && <ProblemText problem={scan.problem} />}
      {rows.value.length === 0 ? (
        <NoTree />
      ) : (
        <div
          class="tree"
          role="tree"
          tabIndex={0}
          aria-label="XML tree"
          aria-multiselectable
          aria-activedescendant={activeId}
          onKeyDown={onTreeKey}
          onFocus={onFocus}
        >
          <Rows />
        </div>
      )}
      {deletedIds.value.length > 0 && (
        <button class="plain restore" onClick={() => editor.dispatch({ effects: setDeleted.of([]) })}>
          Bring back {counted(deletedIds.value.length, "deleted node")}
        </button>
      )}
    </section>
  );
}
