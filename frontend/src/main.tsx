import { render } from "preact";
import { Home } from "./browse/Home";
import { Repo } from "./browse/Repo";
import { Start, storeLocation } from "./desktop/Start";
import { desktop, host } from "./host";
import { Review } from "./review/Review";
import { adjust, parseRoute, route } from "./route";
import { followTheme } from "./theme";
import { Frame } from "./ui/Frame";

function App() {
  const { r, project = "", a, b } = route.value;
  if (host === "desktop" && !storeLocation.value) return <Frame><Start /></Frame>;
  if (r && a && b) return <Review repo={r} project={project} base={a} head={b} />;
  return r ? <Repo key={r} name={r} /> : <Home />;
}

document.getElementById("unstarted")?.remove();
followTheme();
if (host === "desktop") {
  const { location, query } = await desktop().Opening();
  storeLocation.value = location;
  if (query) adjust(parseRoute(query));
}
render(<App />, document.getElementById("app") ?? document.body);
