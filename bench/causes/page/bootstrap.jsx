// Bootstrap's components: plain markup and one stylesheet.
import "bootstrap/dist/css/bootstrap.min.css";
import { picture, stage } from "./stage.js";

const places = ["Home", "Orders", "Stock", "Reports"];
const scenes = {
  navbar: () => (
    <nav className="navbar navbar-expand bg-body-tertiary">
      <div className="container-fluid">
        <a className="navbar-brand" href="#top">Warehouse</a>
        <ul className="navbar-nav me-auto">
          {places.map((place) => <li key={place} className="nav-item"><a className="nav-link" href="#top">{place}</a></li>)}
        </ul>
        <button className="btn btn-outline-success">Sign in</button>
      </div>
    </nav>
  ),
  form: () => (
    <form className="container">
      {["Name", "Street", "Town"].map((name) => (
        <div key={name} className="mb-3">
          <label className="form-label">{name}</label>
          <input className="form-control" defaultValue="Unknown" />
          <div className="form-text">As it is on the parcel.</div>
        </div>
      ))}
      <div className="form-check">
        <input className="form-check-input" type="checkbox" defaultChecked />
        <label className="form-check-label">Remember this address</label>
      </div>
      <button className="btn btn-primary">Save</button>
    </form>
  ),
  table: () => (
    <div className="container">
      <ol className="breadcrumb">{places.map((place) => <li key={place} className="breadcrumb-item"><a href="#top">{place}</a></li>)}</ol>
      <table className="table table-striped">
        <thead><tr><th>Item</th><th>Shelf</th><th>State</th></tr></thead>
        <tbody>
          {["Bolts", "Hinges", "Washers", "Rivets"].map((item, i) => (
            <tr key={item}><td>{item}</td><td>Shelf {i + 3}</td><td><span className="badge text-bg-success">In stock</span></td></tr>
          ))}
        </tbody>
      </table>
      <ul className="pagination">{["1", "2", "3"].map((page) => <li key={page} className="page-item"><a className="page-link" href="#top">{page}</a></li>)}</ul>
    </div>
  ),
  notices: () => (
    <div className="container">
      <div className="alert alert-warning">
        <h4 className="alert-heading">Low stock</h4>
        <p>Three items will run out this week. <a className="alert-link" href="#top">Order more</a></p>
      </div>
      <ul className="list-group">{places.map((place) => <li key={place} className="list-group-item">{place}</li>)}</ul>
      <div className="btn-group">{["Day", "Week", "Month"].map((span) => <button key={span} className="btn btn-secondary">{span}</button>)}</div>
    </div>
  ),
  "pictures-cards": () => (
    <div className="container">
      <div className="row">
        {["Ferns", "Mosses", "Palms"].map((name, i) => (
          <div key={name} className="col">
            <div className="card">
              <img className="card-img-top" src={picture(i)} alt="" />
              <div className="card-body">
                <h5 className="card-title">{name}</h5>
                <p className="card-text">They like shade, and water twice a week.</p>
                <a className="btn btn-primary" href="#top">Buy</a>
              </div>
            </div>
          </div>
        ))}
      </div>
    </div>
  ),
  "pictures-hero": () => (
    <main className="container">
      <section className="hero p-5 rounded" style={{ backgroundImage: `url(${picture(0)})` }}>
        <h1 className="display-5">Open all winter</h1>
        <p className="lead">The glasshouse is warm, whatever the weather.</p>
      </section>
      <figure className="figure">
        <img className="figure-img rounded" src={picture(1)} alt="" />
        <figcaption className="figure-caption">The east wing</figcaption>
      </figure>
      <img className="img-thumbnail" width="64" src={picture(2)} alt="" />
    </main>
  ),
};

stage({
  scenes,
  extras: [
    (text) => <span className="badge text-bg-danger">{text}</span>,
    (text) => <button className="btn btn-warning">{text}</button>,
    (text) => <div className="alert alert-info">{text}</div>,
    (text) => <p>{text}</p>,
    () => <hr />,
  ],
});
