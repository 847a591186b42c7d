import { Language as Grammar, Parser } from "web-tree-sitter";
import { outOfAddressSpace } from "../../base/address-space.js";
import { packagePath } from "../../base/package.js";
import { CHAIN_LINKS_PER_LEVEL, checkDepth, MAX_SYNTAX_DEPTH } from "./limits.js";
import type { Rendered } from "./rendering.js";
import type { Language, Span } from "./syntax.js";
import { words } from "./tokens/keywords.js";

/** A named node of the grammar's tree. Punctuation and keywords are read from the tokens. */
export interface GrammarNode extends Span {
  readonly type: string;
  readonly field: string | null;
  readonly children: readonly GrammarNode[];
}

export interface GrammarTree {
  readonly root: GrammarNode;
  readonly hasError: boolean;
}

export interface BodyParser {
  /** Undefined when error recovery takes more steps than the text's length warrants. */
  parse(input: Rendered): GrammarTree | undefined;
}

/**
 * The runtime's own cursor functions. Its TreeCursor class copies the cursor in and out of a shared buffer around each
 * of them, which costs more than the parse; left in that buffer, the cursor needs no copying. The version is pinned.
 */
interface CursorFunctions {
  _ts_tree_cursor_goto_first_child_wasm(tree: number): number;
  _ts_tree_cursor_goto_next_sibling_wasm(tree: number): number;
  _ts_tree_cursor_goto_parent_wasm(tree: number): number;
  _ts_tree_cursor_current_node_type_id_wasm(tree: number): number;
  _ts_tree_cursor_current_field_id_wasm(tree: number): number;
  _ts_tree_cursor_start_index_wasm(tree: number): number;
  _ts_tree_cursor_end_index_wasm(tree: number): number;
  _ts_tree_cursor_new_wasm(tree: number): void;
  _ts_tree_cursor_delete_wasm(tree: number): void;
  _ts_tree_root_node_wasm(tree: number): void;
}

const CHAIN_LINKS = words(`binary_expression comma_expression conditional_expression ternary_expression call_expression
  field_expression method_invocation field_access`);
const ERROR_TYPE = 0xffff;
const NO_CHILDREN: readonly GrammarNode[] = [];
const LEAF = /identifier$|^(?:number|decimal_integer)_literal$|^primitive_type$/;
/** The runtime copies each piece of input that it asks for, and holds no more than this. */
const INPUT_PIECE = 4096;
/** Progress reports come every hundred parser steps. Counting them, not time, makes giving up repeatable. */
const REPORTS_PER_CHARACTER = 0.5;

let runtime: Promise<CursorFunctions> | undefined;

async function startRuntime(): Promise<CursorFunctions> {
  // The runtime fills its options object with its exports.
  const exports = {};
  await Parser.init(exports).catch((error: unknown) => {
    throw error instanceof RangeError ? outOfAddressSpace(error) : error;
  });
  return exports as CursorFunctions;
}

/** How much deeper a node's children lie. C has an `else` clause between the arms of a chain, and Java has none. */
function levelsOf(type: string, field: string | null, parent: string): number {
  if (type === "else_clause") return 0;
  const arm = type === "if_statement" && (parent === "else_clause" || field === "alternative");
  return arm || CHAIN_LINKS.has(type) ? 1 / CHAIN_LINKS_PER_LEVEL : 1;
}

class GrammarParser implements BodyParser {
  private readonly parser = new Parser();
  /** By type id; undefined for punctuation and keywords. */
  private readonly namedTypes: (string | undefined)[];
  private readonly leaves: boolean[];
  private readonly fields: (string | null)[];

  constructor(
    private readonly cursor: CursorFunctions,
    grammar: Grammar,
  ) {
    this.parser.setLanguage(grammar);
    this.namedTypes = Array.from(grammar.types, (type, id) => (grammar.nodeTypeIsNamed(id) ? type : undefined));
    this.leaves = this.namedTypes.map(
      (type) => type !== undefined && LEAF.test(type) && !/^(?:qualified|scoped)/.test(type),
    );
    this.fields = grammar.fields;
  }

  parse(input: Rendered): GrammarTree | undefined {
    let reportsLeft = 100 + input.text.length * REPORTS_PER_CHARACTER;
    const tree = this.parser.parse((offset) => input.text.slice(offset, offset + INPUT_PIECE), null, {
      progressCallback: () => --reportsLeft < 0,
    });
    if (!tree) {
      this.parser.reset();
      return undefined;
    }
    const { hasError } = tree.rootNode;
    const address = (tree as unknown as [number])[0];
    this.cursor._ts_tree_root_node_wasm(address);
    this.cursor._ts_tree_cursor_new_wasm(address);
    try {
      return {
        root: this.read(address, input, this.cursor._ts_tree_cursor_current_node_type_id_wasm(address), 0, ""),
        hasError,
      };
    } finally {
      this.cursor._ts_tree_cursor_delete_wasm(address);
      tree.delete();
    }
  }

  private read(tree: number, input: Rendered, typeId: number, depth: number, parent: string): GrammarNode {
    checkDepth(depth, MAX_SYNTAX_DEPTH);
    const { cursor, namedTypes } = this;
    const type = typeId === ERROR_TYPE ? "ERROR" : (namedTypes[typeId] ?? "ERROR");
    const field = this.fields[cursor._ts_tree_cursor_current_field_id_wasm(tree)];
    const start = cursor._ts_tree_cursor_start_index_wasm(tree);
    const first = input.firstTokenAt[start];
    if (typeId !== ERROR_TYPE && this.leaves[typeId]) {
      return { type, field, first, last: input.lastTokenAt[start], children: NO_CHILDREN };
    }
    const last = input.lastTokenAt[cursor._ts_tree_cursor_end_index_wasm(tree)];
    const children: GrammarNode[] = [];
    const childDepth = depth + levelsOf(type, field, parent);
    if (cursor._ts_tree_cursor_goto_first_child_wasm(tree)) {
      do {
        const childType = cursor._ts_tree_cursor_current_node_type_id_wasm(tree);
        if (childType === ERROR_TYPE || namedTypes[childType])
          children.push(this.read(tree, input, childType, childDepth, type));
      } while (cursor._ts_tree_cursor_goto_next_sibling_wasm(tree));
      cursor._ts_tree_cursor_goto_parent_wasm(tree);
    }
    return { type, field, first, last, children };
  }
}

export async function loadParser(language: Language): Promise<BodyParser> {
  runtime ??= startRuntime();
  return new GrammarParser(await runtime, await Grammar.load(packagePath("dist", "grammars", `${language}.wasm`)));
}

export function childIn(node: GrammarNode, field: string): GrammarNode | undefined {
  for (const child of node.children) if (child.field === field) return child;
  return undefined;
}

export function childrenIn(node: GrammarNode, field: string): GrammarNode[] {
  return node.children.filter((child) => child.field === field);
}

export function childOfType(node: GrammarNode, type: string): GrammarNode | undefined {
  return node.children.find((child) => child.type === type);
}
