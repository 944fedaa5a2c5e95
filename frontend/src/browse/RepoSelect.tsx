import { loadIndex } from "../catalog";
import { Select } from "../ui/controls";
import { useLoad } from "../ui/states";

/** Offers the store's other repos. A repo can be read without the root index, and then none is offered. */
export function RepoSelect({ label, repo, onChange }: { label: string; repo: string; onChange: (repo: string) => void }) {
  const { value } = useLoad("index", loadIndex);
  const names = [...new Set([repo, ...(value?.repos.map(({ name }) => name) ?? [])])].toSorted();
  return names.length > 1 ? <Select label={label} value={repo} options={names.map((name) => [name, name])} onChange={onChange} /> : null;
}
