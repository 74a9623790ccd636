// The classes of code.css, for the editor and for the listings in the manual alike.

import { styleTags, tagHighlighter, tags } from "@lezer/highlight";

/** What the Rust grammar leaves plain. */
export const moreRustTags = {
  props: [
    styleTags({
      "CallExpression/ScopedIdentifier/Identifier": tags.function(tags.variableName),
      "Attribute! InnerAttribute!": tags.meta,
    }),
  ],
};

export const highlighter = tagHighlighter([
  { tag: [tags.keyword, tags.self], class: "t-keyword" },
  { tag: [tags.comment, tags.meta], class: "t-comment" },
  { tag: [tags.string, tags.character], class: "t-string" },
  { tag: [tags.number, tags.bool, tags.atom, tags.escape], class: "t-number" },
  { tag: [tags.typeName, tags.namespace], class: "t-type" },
  { tag: tags.macroName, class: "t-macro" },
  {
    tag: [tags.function(tags.variableName), tags.function(tags.propertyName)],
    class: "t-function",
  },
  { tag: [tags.punctuation, tags.operator], class: "t-sign" },
]);
