export default () => <h1 style={{ fontFamily: "Playfair Display" }}>Arrived</h1>;
