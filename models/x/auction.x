// A sealed-bid auction. The seller calls on the group of bidders, and tells the winner.
couple Auction
parameter:
  int bidders = 5;
part:
  Seller seller(bidders = bidders);
  Bidder bidder[bidders](worth = 10 + mod(7 * index, 11));
end;

agent Seller
parameter:
  int bidders;
value:
  real price = 0;
  string winner;
  int bids = 0;
port:
  message string call;
  message real bid;
  message real award;
plan collect
  while bids < bidders loop
    wait(bid, 10);
    if not received then
      return;
    end;
    bids = bids + 1;
    if bid > price then
      price = bid;
      winner = sender;
    end;
  end;
end;
action:
  send(call, "a clock", "bidder");
  run(collect);
  if bids > 0 then
    send(award, price, winner);
  end;
end;

agent Bidder
parameter:
  real worth;
value:
  real paid = 0;
port:
  message string call;
  message real bid;
  message real award;
plan offer
  wait(call);
  string seller = sender;
  wait(uniform(1, 5));
  send(bid, 0.9 * worth, seller);
end;
plan settle
  wait(award);
  paid = award;
end;
action:
  run(offer, settle);
end;
