import { render } from "preact";
import { Home } from "./browse/Home";
import { Repo } from "./browse/Repo";
import { atStart, startDesktop } from "./desktop/state";
import { Start } from "./desktop/Start";
import { History } from "./history/History";
import { host } from "./host";
import { Review } from "./review/Review";
import { route } from "./route";
import { followTheme } from "./theme";
import { Frame } from "./ui/Frame";

function App() {
  const { r, project = "", a, b, build, layout, history } = route.value;
  if (atStart.value) return <Frame><Start /></Frame>;
  if (r && history) return <History repo={r} name={history} />;
  if (r && build) return <Review repo={r} project={project} head={build} />;
  if (r && a && b && layout !== "pick") return <Review repo={r} project={project} base={a} head={b} />;
  return r ? <Repo key={r} name={r} /> : <Home />;
}

document.getElementById("unstarted")?.remove();
followTheme();
if (host === "desktop") await startDesktop();
render(<App />, document.getElementById("app") ?? document.body);
