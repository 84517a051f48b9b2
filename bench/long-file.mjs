/** A program of 5,000 lines, of which a fifth gets hot. */
export function longFile() {
  const unit = (index) => `class Account${index} {
  constructor(balance) {
    this.balance = balance;
  }
}
function deposit${index}(account, amount) {
  account.balance = (account.balance + amount) % 1000;
  return account;
}
for (let i = 0; i < ${index % 5 === 0 ? 3000 : 3}; i++) total += deposit${index}(new Account${index}(i), i).balance;
`;
  return `let total = 0;\n${Array.from({ length: 500 }, (_, index) => unit(index)).join("")}console.log(total);\n// `;
}
