// Edits one component, with five stories, of what make-storybook.mjs wrote.
import fs from "fs";
const file = "src/components/Button.jsx";
fs.writeFileSync(file, fs.readFileSync(file, "utf8").replace("spacing={2}", "spacing={3}"));
