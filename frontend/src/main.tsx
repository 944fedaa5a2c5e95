import { render } from "preact";
import { Home } from "./browse/Home";
import { Repo } from "./browse/Repo";
import { atStart, startDesktop } from "./desktop/state";
import { Start } from "./desktop/Start";
import { History } from "./history/History";
import { host } from "./host";
import { JobPage } from "./jobs/JobPage";
import { Jobs } from "./jobs/Jobs";
import { Review } from "./review/Review";
import { route } from "./route";
import { Entrance } from "./server/Entrance";
import { loadSession, signingIn } from "./server/session";
import { SignIn } from "./server/SignIn";
import { followTheme } from "./theme";
import { Frame } from "./ui/Frame";

function App() {
  const { r, project = "", a, b, build, layout, history, jobs, live } = route.value;
  if (atStart.value) return <Frame><Start /></Frame>;
  if (signingIn.value) return <SignIn reason={signingIn.value} />;
  if (host === "server" && live) return <Entrance path={live} />;
  if (host === "server" && jobs) return jobs === "all" ? <Jobs /> : <JobPage key={jobs} id={jobs} />;
  if (r && history) return <History repo={r} name={history} />;
  if (r && build) return <Review repo={r} project={project} head={build} />;
  if (r && a && b && layout !== "pick") return <Review repo={r} project={project} base={a} head={b} />;
  return r ? <Repo key={r} name={r} /> : <Home />;
}

document.getElementById("unstarted")?.remove();
followTheme();
if (host === "desktop") await startDesktop();
if (host === "server") await loadSession();
render(<App />, document.getElementById("app") ?? document.body);
