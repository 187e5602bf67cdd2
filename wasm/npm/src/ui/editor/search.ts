// Find and replace.

import { SearchQuery, highlightSelectionMatches, search, searchKeymap, setSearchQuery } from "@codemirror/search";
import { EditorState, type Extension } from "@codemirror/state";
import { keymap } from "@codemirror/view";

/** The panel ignores the option `literal`, and would read `\notin` as a line break and then `otin`. */
const literalBackslashes = EditorState.transactionFilter.of((transaction) => {
  const query = transaction.effects.find((effect) => effect.is(setSearchQuery))?.value;
  if (!query || query.literal || query.regexp) return transaction;
  const { search, replace, caseSensitive, wholeWord } = query;
  const literal = new SearchQuery({ search, replace, caseSensitive, wholeWord, literal: true });
  return [transaction, { effects: setSearchQuery.of(literal) }];
});

export const searching: Extension = [
  search({ top: true, literal: true }),
  EditorState.phrases.of({
    next: "Next",
    previous: "Previous",
    "match case": "Match case",
    regexp: "Regex",
    "by word": "Whole word",
    replace: "Replace",
    "replace all": "Replace all",
    close: "Close",
    go: "Go",
  }),
  literalBackslashes,
  highlightSelectionMatches({ minSelectionLength: 2 }),
  keymap.of(searchKeymap),
];
